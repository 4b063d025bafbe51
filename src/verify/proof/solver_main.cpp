// Runs the SMT-LIB script on standard input, and prints Z3's answers.
#include <sys/resource.h>
#include <z3.h>

#include <cstdio>
#include <string>

int main() {
  // The script has a budget in steps. This only ends a loop in which Z3 forgets to count them.
  const rlimit seconds{.rlim_cur = 30, .rlim_max = 30};
  setrlimit(RLIMIT_CPU, &seconds);
  Z3_global_param_set("memory_max_size", "1500");

  std::string script;
  for (int c = 0; (c = getchar_unlocked()) != EOF;) script += static_cast<char>(c);
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, nullptr);
  const bool is_written = std::fputs(Z3_eval_smtlib2_string(context, script.c_str()), stdout) >= 0;
  Z3_del_context(context);
  return is_written ? 0 : 1;
}
