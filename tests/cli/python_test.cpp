// MERGEs in Python programs and notebooks.

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

const std::string doubled_load =
    "MERGE INTO kiln t USING (SELECT id, MAX(heat) AS heat FROM firing GROUP BY id, shelf) s ON t.id = s.id "
    "WHEN MATCHED THEN UPDATE SET heat = s.heat";
const std::string load_from_view =
    "MERGE INTO kiln t USING hottest s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.heat";

struct Program : Repository {
  std::string report(const std::string& text, const std::string& path = "job.py") {
    write(path, text);
    return run("mergelint check").out;
  }
};

TEST_CASE_METHOD(Program, "a MERGE is read out of each kind of string") {
  for (const std::string& call : {
           "cursor.execute(r'" + doubled_load + " + %(more)s', {'more': 1})",
           "cursor.execute('" + doubled_load + "'\n               ' + %s', [1])",
           "spark.sql(f\"" + doubled_load + " + {limits[\"kiln\"]:d}\")",
           "Operator(sql='''" + doubled_load + " {% if params.hot %} + 1 {% endif %}''')",
       }) {
    CAPTURE(call);
    const std::string out = report("import os\n" + call + "\n");
    CHECK(holds(out, "1 analysed, 0 skipped"));
    CHECK(holds(out, "warning[multi-match]"));
    CHECK(holds(out, "job.py:2:"));
  }
}

TEST_CASE_METHOD(Program, "comments, docstrings, messages and pandas hold no load") {
  CHECK(holds(
      report("# " + doubled_load + "\ndef load(a, b):\n    '''" + doubled_load + "'''\n    log.info('" + doubled_load +
             "')\n    raise KeyError('MERGE INTO kiln failed when matched')\n    matched = a.merge(b, 'left', 'id')\n  "
             "  return pd.merge(a, b, on='id'), 'MERGE INTO' in a, 'not matched'\n"),
      "0 MERGEs found"));
}

TEST_CASE_METHOD(Program, "Spark's mergeInto is a load, and eqNullSafe compares a key") {
  const std::string call =
      "fresh.alias('s').mergeInto('kiln', F.col('kiln.id').eqNullSafe(F.col('s.id')))"
      ".whenMatched(F.col('s.heat') > 0).update({'heat': F.col('s.heat')}).whenNotMatched().insertAll()";
  CHECK(holds(report(call + ".merge()\n"), "1 MERGE found in 1 file: 1 analysed"));
  const std::string explained = run("mergelint explain job.py").out;
  CHECK(holds(explained, "where NULLs match"));
  CHECK(holds(explained, "update 1 column"));
  CHECK(holds(report("writer = " + call + "\n"), "0 analysed, 1 skipped"));
}

TEST_CASE_METHOD(Program, "a column that only starts an operand is not taken for all of it") {
  const auto explained = [&](const std::string& operand) {
    report("kilns.alias('t').merge(fresh.alias('s'), col('t.id') == " + operand + ").whenMatchedDelete().execute()\n");
    return run("mergelint explain job.py").out;
  };
  CHECK(holds(explained("col('s.id')"), "t.id = s.id"));
  CHECK_FALSE(holds(explained("col('s.id') + col('s.heat')"), "t.id = s.id"));
  CHECK_FALSE(holds(explained("lit(1) + col('s.id')"), "t.id = 1"));
}

TEST_CASE_METHOD(Program, "a load is found however the words of its keyword are parted") {
  for (const std::string gap : {" ", "\n    ", "\\n", "\t"}) {
    CAPTURE(gap);
    CHECK(holds(report("cur.execute(\"DELETE FROM kiln WHERE day = '2025-01-01'\")\ncur.execute(\"\"\"INSERT" + gap +
                       "INTO kiln SELECT * FROM firing\"\"\")\n"),
                "1 analysed"));
  }
}

TEST_CASE_METHOD(Program, "a builder in a Scala cell is a load") {
  CHECK(holds(report("# MAGIC %scala\n# MAGIC kilns.as(\"t\").merge(fresh.as(\"s\"), \"t.id = s.id\")\n"
                     "# MAGIC   .whenMatched.updateAll().whenNotMatched(\"s.heat > 0\").insertAll().execute()\n"),
              "1 MERGE found in 1 file: 1 analysed"));
  CHECK(holds(run("mergelint explain job.py").out, "not matched and (s.heat > 0): insert"));
}

TEST_CASE_METHOD(Program, "a notebook is in SQL if any of its metadata says so") {
  for (const char* metadata : {R"({"language_info": {"name": "sql"}})",
                               R"({"a": {"language": "sql"}, "kernelspec": {"language": "python"}})"}) {
    CHECK(holds(report(R"({"cells": [{"cell_type": "code", "source": [")" + doubled_load + R"("]}], "metadata": )" +
                           metadata + "}",
                       "job.ipynb"),
                "1 analysed"));
  }
}

TEST_CASE_METHOD(Program, "a damaged notebook is an error") {
  write("job.ipynb", R"({"cells": [{"cell_type": "code", "source": ["%sql\n", [[")" + doubled_load + R"("]}]})");
  CHECK(run("mergelint check job.ipynb").status == 2);
}

TEST_CASE_METHOD(Program, "a view that the program defines counts, until a DataFrame takes its name") {
  const std::string view =
      "spark.sql('CREATE TEMP VIEW hottest AS SELECT id, MAX(heat) AS heat FROM firing GROUP BY id')\n";
  const std::string load = "spark.sql('" + load_from_view + "')\n";
  write("job.py", view + load);
  CHECK(keys() == "proven");
  write("job.py", view + "frame.createOrReplaceTempView('hottest')\n" + load);
  CHECK(keys() == "unknown");
  write("job.py", "spark.sql('CREATE TEMP VIEW hottest AS SELECT * FROM firing')\nif wanted:\n    " + view + load);
  CHECK(keys() == "unknown");
}

TEST_CASE_METHOD(Program, "a finding names its notebook's cell") {
  CHECK(holds(report("# Databricks notebook source\n# MAGIC %md " + doubled_load +
                     "\n\n# COMMAND ----------\n\n# MAGIC %sql\n# MAGIC " + doubled_load),
              "this is in cell 2"));
  const std::string out = report(R"({"cells": [{"source": [")" + doubled_load + R"("], "cell_type": "markdown"},
    {"cell_type": "code", "source": "x = 1", "outputs": [{"text": [")" +
                                     doubled_load + R"("]}]},
    {"cell_type": "code", "metadata": {"language": "sql"}, "source": [")" +
                                     doubled_load + R"("]}]})",
                                 "notes.ipynb");
  CHECK(holds(out, "this is in cell 3"));
  CHECK(holds(out, "2 MERGEs found"));
}

TEST_CASE_METHOD(Program, "a fix changes only its own bytes of a notebook") {
  const auto notebook = [](const std::string& watermark) {
    return R"({"cells":[{"cell_type":"code","source":["%%sql\n","MERGE INTO \"Kiln\" t USING (SELECT id FROM firing\n",)"
           "  \"WHERE id > (SELECT " +
           watermark +
           R"json( FROM \"Kiln\")) s ON t.id = s.id\n",)json"
           R"("WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);"]}], "x": 1.50})";
  };
  write("notes.ipynb", notebook("MAX(id)"));
  run("mergelint fix --unsafe --select null-watermark");
  CHECK(run("cat notes.ipynb").out == notebook("COALESCE(MAX(id), -1)"));
}

TEST_CASE_METHOD(Program, "Delta's and Snowpark's builders are loads") {
  const std::string delta =
      "kilns = DeltaTable.forName(spark, 'works.kiln')\n(kilns.alias('t')\n  .merge(fresh.alias('s'), ";
  const std::string filtered = report(delta +
                                      "'t.id = s.id AND t.heat > 5')\n  .whenMatchedUpdate(set={'heat': "
                                      "F.col('s.heat')})\n  .whenNotMatchedInsertAll().execute())\n");
  CHECK(holds(filtered, "a filter in ON turns an update of works.kiln into a second row"));
  CHECK(holds(filtered, "job.py:3:"));
  CHECK(holds(report(delta + "make_condition(keys)).whenMatchedDelete().execute())\n"), "0 analysed, 1 skipped"));
  CHECK(holds(report(delta + "'t.id = s.id').whenMatchedDelete())\n"), "its list of clauses is assembled"));
  const std::string snowpark = report(
      "kiln = session.table('kiln')\nkiln.merge(fresh, (kiln['id'] == fresh['id']) & (kiln.shelf == fresh.shelf),\n"
      "  [when_matched().update({'heat': fresh['heat']}), when_not_matched().insert({'id': fresh['id'], 'heat': "
      "lit(0)})])\n");
  CHECK(holds(snowpark, "does not write the shelf"));
}

}  // namespace
}  // namespace mergelint::test
