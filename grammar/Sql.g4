// One generous superset of every dialect. The binder, not the grammar, refuses what an engine lacks.
//
// The lexer that ANTLR derives from this file is not used. src/syntax/parse/token_source.hpp reads each token in the
// light of what the grammar can take at that place, which gives these rules:
//   - A literal may be a phrase: 'ORDER BY', '( + )'. The longest that fits wins, in any letter case.
//   - A keyword is one only where it fits, and where what follows could follow it. Elsewhere it is a WORD.
//   - Every choice is made on one token. If several alternatives begin with it, the first is taken.
grammar Sql;

options { superClass = ParserBase; }

tokens {
  WORD, QUOTED, STRING, NUMBER, VARIABLE, POSITIONAL, STAGE,
  RESERVED,       // One of the few words, such as FROM, that are names only where a label is asked for.
  OPERATOR,       // A symbol that this file does not spell.
  PLACEHOLDER,    // A template's placeholder. Where no rule asks for one it is a WORD, and needs no comma beside it.
  QUERY_BRACKET,  // A ( that opens a query.
  LAMBDA_AHEAD,   // Stands, with no text, before a lambda's parameters.
  SETTING_NAME,   // A word before =.
  SLICE,          // The : in [1:2].
  GLUED,          // More of an unquoted name, such as -eu in sales-eu.orders.
  LAST_COMMA,     // A comma with nothing of its list after it.
  LITERAL_TYPE,   // Any type's name before a string, where the engine reads that as a literal.
  MORE_STRING,    // A string that continues the one before.
  OTHER           // Any token that fits nothing else, except a bracket or a comma.
}

@parser::postinclude {#include "syntax/parse/parser_base.hpp"}

wholeStatement : statement EOF ;
wholeExpression : expression EOF ;
wholeKey : key EOF ;

statement
  : with? (merge | insert | update | deleteFrom | query)
  | truncate | create | alterView | alterTable | optimize | drop | use | variables | transaction
  ;

// Names and types

name : WORD | QUOTED ;
label : WORD | QUOTED | RESERVED ;
names : '(' label (',' label)* ')' ;
objectName : (name | 'IDENTIFIER' '(' expression ')' | VARIABLE | ':' label) ('.'+ label | GLUED)* ;

typeName
  : (name ('.' label)* | ('ARRAY <' | 'STRUCT <' | 'MAP <' | 'RANGE <') typeParameters | 'INTERVAL' timeUnit)
    (typeWord | group | '[' NUMBER? ']')*
  ;
typeWord : 'PRECISION' | 'VARYING' | 'WITH TIME ZONE' | 'WITH LOCAL TIME ZONE' | 'WITHOUT TIME ZONE' | 'ARRAY' | '% TYPE' ;
typeParameters : (skipped | ',' | '<' typeParameters)* '>' ;

// Text that has no bearing on rows, keys or layout.
skipped : OTHER | group ;
group : '(' (OTHER | group | ',')* ')' ;
rest : (OTHER | group | ',')+ ;

// MERGE and the other statements that write rows

merge
  : 'MERGE' 'WITH SCHEMA EVOLUTION'? top? 'INTO'? target 'USING' mergeSource ('ON' condition | 'USING' names)
    (mergeClause | PLACEHOLDER | 'REMOVE DUPLICATES')+ returning? trailer?
  ;
target : ('ONLY'? objectName ('*' | '@' name)? | subquery) ('WITH (' rest ')' | 'PARTITION' group)? (tableAlias ('WITH (' rest ')')?)? ;
mergeSource : table (join | ',' table)* ;
mergeClause
  : 'WHEN' mergeMatch guard? 'THEN'
    (mergeUpdate | mergeInsert | 'DELETE' | 'DO NOTHING' | 'ERROR' expression? | PLACEHOLDER) where? deleteWhere?
  ;
mergeMatch : 'MATCHED' | 'NOT' 'MATCHED' ('BY' ('TARGET' | 'SOURCE'))? ;
guard : ('AND' predicate | PLACEHOLDER) (('AND' | 'OR') predicate | PLACEHOLDER)* ;
mergeUpdate : 'UPDATE' ('SET' (assignments | everyColumn) | pairing)? ;
mergeInsert
  : 'INSERT'
    ( (insertColumns | PLACEHOLDER) overriding? (insertValues | 'ROW' | PLACEHOLDER)
    | overriding? insertValues | 'DEFAULT VALUES' | everyColumn | 'ROW' | pairing '*'? )?
  ;
insertColumns : '(' objectName (',' objectName)* ')' ;
insertValues : 'VALUES' ('(' expressions ')' | PLACEHOLDER) ;
overriding : 'OVERRIDING SYSTEM VALUE' | 'OVERRIDING USER VALUE' ;
everyColumn : '*' ('EXCEPT' names)? ;
pairing : 'ALL BY NAME' | 'BY NAME' | 'BY POSITION' ;
deleteWhere : 'DELETE WHERE' condition ;

assignments : (assignment | PLACEHOLDER) (',' (assignment | PLACEHOLDER) | PLACEHOLDER)* ;
assignment
  : objectName ('=' | '+=' | '-=' | '*=' | '/=') expression
  | '(' objectName ('=' expression (',' assignments)? ')' | (',' objectName)* ')' '=' expression)
  ;
returning
  : ('RETURNING' ('WITH (' rest ')')? | 'OUTPUT') selectItem (',' selectItem)*
    ('INTO' objectName (',' objectName)* names? returning?)?
  ;
trailer : 'OPTION' group | 'LOG ERRORS' rest? ;

insert
  : 'INSERT' ('OVERWRITE' | 'OR REPLACE' | 'OR IGNORE')? 'INTO'? 'TABLE'? objectName ('AS'? name)?
    ('WITH (' rest ')')? ('PARTITION' group)? names? pairing? overriding? ('REPLACE WHERE' expression)? returning?
    (query | 'DEFAULT VALUES') (onConflict | 'ON DUPLICATE' rest)? returning?
  ;
onConflict : 'ON CONFLICT' (keys where? | 'ON CONSTRAINT' name)? ('DO NOTHING' | 'DO UPDATE SET' assignments where?) ;
update : 'UPDATE' top? target ('FROM' relation)? 'SET' assignments returning? ('FROM' relation)? where? returning? trailer? ;
deleteFrom : 'DELETE' top? 'FROM'? target returning? (('USING' | 'FROM') relation)? where? returning? trailer? ;
truncate : 'TRUNCATE' 'TABLE'? 'IF EXISTS'? 'ONLY'? objectName (',' objectName)* ('RESTART IDENTITY' | 'CASCADE' | 'DROP STORAGE')* ;

// Queries

query : with? queryTerm (setOperator queryTerm)* orderBy? (limit | offset | fetch | queryOption)* ;
subquery : QUERY_BRACKET query ')' ;
with : 'WITH' 'RECURSIVE'? (cte | PLACEHOLDER) (',' (cte | PLACEHOLDER))* LAST_COMMA? ;
cte
  : name names? 'AS'? ('MATERIALIZED' | 'NOT MATERIALIZED')?
    (subquery | '(' (PLACEHOLDER | ('INSERT' | 'UPDATE' | 'DELETE' | 'MERGE') rest) ')')
  ;
queryTerm : select | subquery | values ('AS' name names?)? | 'TABLE' objectName | PLACEHOLDER select? ;
setOperator
  : ('UNION' | 'FULL OUTER UNION' | 'FULL UNION' | 'INTERSECT' | 'EXCEPT' | 'MINUS') ('ALL' | 'DISTINCT')? 'BY NAME'?
  ;
values : 'VALUES' expressions ;

orderBy : ('ORDER BY' | 'ORDER SIBLINGS BY') orderItem (',' orderItem)* ;
orderItem : expression ('ASC' | 'DESC')? ('NULLS FIRST' | 'NULLS LAST')? ;
limit : 'LIMIT' ('ALL' | expression) ;
offset : 'OFFSET' expression ('ROW' | 'ROWS')? ;
fetch : ('FETCH FIRST' | 'FETCH NEXT' | 'FETCH') value? 'PERCENT'? ('ROW' | 'ROWS')? ('ONLY' | 'WITH TIES')? ;
top : 'TOP' (literal | bracketed | subquery | parameter | PLACEHOLDER) 'PERCENT'? 'WITH TIES'? ;
queryOption
  : ('FOR UPDATE' | 'FOR SHARE' | 'FOR XML' | 'FOR JSON' | '|>') rest?
  | ('DISTRIBUTE BY' | 'SORT BY' | 'CLUSTER BY') orderItem (',' orderItem)*
  | 'OPTION' group
  ;

select : (selectList from? | from selectList?) (where | groupBy | having | qualify | windows | connectBy | PLACEHOLDER)* ;
selectList
  : 'SELECT' ('ALL' | 'DISTINCT' | 'DISTINCT ON' '(' expressions ')')? top? ('AS STRUCT' | 'AS VALUE')?
    selectItem (',' selectItem | PLACEHOLDER)* LAST_COMMA? into?
  ;
selectItem : star | expression ('AS' (label | STRING | names) | name | STRING)? ;
star : ('*' | '( * )') starOption* ;
starOption
  : ('EXCLUDE' | 'EXCEPT') (insertColumns | objectName)
  | ('REPLACE' | 'RENAME') ('(' renamed (',' renamed)* ')' | renamed)
  | 'ILIKE' STRING
  ;
renamed : expression 'AS'? name ;
into : ('INTO' | 'INTO STRICT' | 'INTO TEMP' | 'INTO TEMPORARY' | 'BULK COLLECT INTO') 'TABLE'? objectName (',' objectName)* ;
from : ('FROM' | 'SELECT FROM') relation ;
where : 'WHERE' condition ;
groupBy : 'GROUP BY' ('ALL' | groupItem (',' groupItem)* ('WITH ROLLUP' | 'WITH CUBE')?) ;
groupItem : ('GROUPING SETS' | 'ROLLUP' | 'CUBE') '(' groupItem (',' groupItem)* ')' | '( )' | expression ;
having : 'HAVING' condition ;
qualify : 'QUALIFY' condition ;
windows : 'WINDOW' name 'AS' window (',' name 'AS' window)* ;
connectBy : ('START WITH' | 'CONNECT BY' 'NOCYCLE'?) expressions ;

// What a query reads

relation : joined (',' joined)* ;
// A condition of its own closes the last join that has none: a JOIN b JOIN c ON x ON y.
joined : table (join | joinCondition | PLACEHOLDER)* ;
join
  : ('CROSS JOIN' | 'CROSS APPLY' | 'OUTER APPLY' | 'POSITIONAL JOIN') table
  | 'NATURAL' joinWord* 'JOIN' table
  | joinWord* 'JOIN' table ('MATCH_CONDITION' bracketed)? joinCondition?
  | 'LATERAL VIEW' 'OUTER'? named name? ('AS'? name (',' name)*)?
  ;
joinWord
  : 'INNER' ('HASH' | 'LOOP' | 'MERGE')? | ('LEFT' | 'RIGHT' | 'FULL') 'OUTER'? ('HASH' | 'LOOP' | 'MERGE')?
  | 'SEMI' | 'ANTI' | 'ASOF' | 'DIRECTED'
  ;
// Snowflake takes a qualified column here, and ignores the qualifier.
joinCondition : 'ON' condition | 'USING' '(' usingColumn (',' usingColumn)* ')' ;
usingColumn : label ('.' label)* ;

table : 'LATERAL'? tableSource tableOption* (tableAlias tableOption*)? ;
tableSource
  : subquery | '(' relation ')' | values | 'TABLE (' argument ('OVER' window)? ')' | (STAGE | STRING) group?
  | 'CHANGETABLE ( CHANGES' objectName ',' expression ')' | 'ONLY'? objectName call?
  ;
tableAlias : ('AS' label | name) tableElements? ;
tableOption
  : version | sample | reshape | 'WITH ORDINALITY' | 'WITH OFFSET' ('AS'? name)?
  | 'WITH (' tableElement (',' tableElement)* ')' | '( NOLOCK )'
  ;
version
  : ('AT' | 'BEFORE' | 'CHANGES' | 'END' | 'PARTITION') group
  | ('VERSION AS OF' | 'TIMESTAMP AS OF' | 'AS OF TIMESTAMP' | 'AS OF SCN' | 'FOR VERSION AS OF' | 'FOR TIMESTAMP AS OF') value
  | ('FOR SYSTEM_TIME' | 'FOR SYSTEM TIME') ('ALL' | 'AS OF' value | ('FROM' | 'BETWEEN') value ('TO' | 'AND') value)
  ;
sample
  : ('SAMPLE' | 'TABLESAMPLE' | 'USING SAMPLE') ('SYSTEM' | 'BERNOULLI' | 'BLOCK' | 'ROW' | 'RESERVOIR')?
    (group | NUMBER ('%' | 'PERCENT' | 'ROWS')?) (('SEED' | 'REPEATABLE') group)?
  ;
reshape : ('PIVOT' | 'UNPIVOT' | 'MATCH_RECOGNIZE') ('INCLUDE NULLS' | 'EXCLUDE NULLS')? group tableAlias? ;

// Expressions. Chains are flat here; the tree builder applies precedence.

expressions : expression (',' expression)* ;
expression : predicate (('AND' | 'OR') predicate)* ;
condition : predicate (('AND' | 'OR') predicate | PLACEHOLDER)* ;
predicate : negation | value (comparison | is | between | in | like)* ;
negation : ('NOT' | '!') predicate ;
comparison
  : ('=' | '==' | '<>' | '!=' | '^=' | '<' | '<=' | '>' | '>=' | '<=>' | '< >' | '< =' | '> =' | '! =' | '!<' | '!>')
    (('ANY' | 'SOME' | 'ALL') (subquery | bracketed) | value | negation)
  ;
is : 'IS' 'NOT'? ('NULL' | 'TRUE' | 'FALSE' | 'UNKNOWN' | 'DISTINCT' 'FROM' value | 'JSON' | 'NAN') | 'ISNULL' | 'NOTNULL' ;
between : ('BETWEEN' | 'NOT BETWEEN') 'SYMMETRIC'? value 'AND' value ;
in : ('IN' | 'NOT IN') (subquery | '(' expressions ')' | 'UNNEST' '(' expression ')' | operand) ;
like
  : ('LIKE' | 'ILIKE' | 'RLIKE' | 'REGEXP' | 'SIMILAR TO' | 'GLOB' | 'OVERLAPS'
    | 'NOT LIKE' | 'NOT ILIKE' | 'NOT RLIKE' | 'NOT REGEXP' | 'NOT SIMILAR TO')
    (('ANY' | 'SOME' | 'ALL') '(' expressions ')' | value) ('ESCAPE' primary)?
  ;

value : operand (('+' | '-' | '*' | '/' | '%' | '||' | '->' | '> >' | '~' | 'DIV' | 'MOD' | OPERATOR) operand)* ;
operand : ('-' | '+' | '~')* primary suffix* ;
suffix
  : '::' typeName | (':' | '.' | '!') (label call? | POSITIONAL | subscript) | subscript | '. *' starOption*
  | 'COLLATE' (STRING | name ('.' label)*) | 'AT TIME ZONE' primary | '( + )'
  ;
subscript : '[' ('*' | expression? (SLICE expression?)*) ']' ;

primary
  : named | literal | parameter | bracketed | subquery | caseWhen | cast | convert | typedLiteral | interval
  | position | trim | array | object | POSITIONAL | 'DEFAULT' | ('EXISTS' | 'ARRAY') subquery
  | 'NEXT VALUE FOR' objectName | ('PRIOR' | 'CONNECT_BY_ROOT') named | 'STRUCT <' typeParameters call
  | ('GEOGRAPHY ::' | 'GEOMETRY ::' | 'HIERARCHYID ::') named
  ;
literal : NUMBER | STRING MORE_STRING* | 'NULL' | 'TRUE' | 'FALSE' ;
parameter : VARIABLE | ':' (label | NUMBER | STRING) ;
bracketed : '(' condition (',' expression)* ')' ;
named : name ('.' (label | POSITIONAL))* call? ;
caseWhen : 'CASE' expression? ('WHEN' condition 'THEN' expression | PLACEHOLDER)+ ('ELSE' expression)? 'END' ;
cast : ('CAST' | 'TRY_CAST' | 'SAFE_CAST') '(' expression 'AS' typeName callOption? ')' ;
convert : ('CONVERT' | 'TRY_CONVERT') '(' typeName ',' expressions ')' ;
typedLiteral
  : ('DATE' | 'TIME' | 'DATETIME' | 'TIMESTAMP' | 'TIMESTAMPTZ' | 'TIMESTAMP_NTZ' | 'TIMESTAMP_LTZ' | 'TIMESTAMP_TZ'
    | 'TIMESTAMP WITH TIME ZONE' | 'TIMESTAMP WITHOUT TIME ZONE' | 'NUMERIC' | 'BIGNUMERIC' | 'DECIMAL' | 'DOUBLE' | 'REAL'
    | 'BIGINT' | 'INTEGER' | 'INT' | 'SMALLINT' | 'TINYINT' | 'BOOLEAN' | 'VARCHAR' | 'CHAR' | 'TEXT' | 'UUID' | 'JSONB'
    | 'DOUBLE PRECISION' | LITERAL_TYPE) STRING
  | 'JSON' STRING
  ;
interval : 'INTERVAL' (STRING timeUnit? | value (timeUnit | name)) (NUMBER timeUnit)* ;
timeUnit
  : ('YEAR' | 'QUARTER' | 'MONTH' | 'WEEK' | 'DAY' | 'HOUR' | 'MINUTE' | 'SECOND' | 'MILLISECOND' | 'MICROSECOND'
    | 'YEARS' | 'MONTHS' | 'WEEKS' | 'DAYS' | 'HOURS' | 'MINUTES' | 'SECONDS' | 'MILLISECONDS' | 'MICROSECONDS')
    ('(' NUMBER ')')? ('TO' timeUnit)?
  ;
position : 'POSITION' '(' value ('IN' | ',') expressions ')' ;
trim : 'TRIM' '(' ('BOTH' | 'LEADING' | 'TRAILING')? expression? (('FROM' | ',') expression)? ')' ;
array : ('ARRAY [' | 'ARRAY <' typeParameters '[' | '[') expressions? ']' ;
object : '{' (star | (literal | name) ':' expression (',' (literal | name) ':' expression)*)? '}' ;

call
  : '(' ('DISTINCT' | 'ALL')? (argument ((',' | 'FROM' | 'FOR' | 'PLACING' | 'VALUE') argument | callClause)* callOption?)? ')'
    ('WITHIN GROUP' '(' orderBy ')' | 'FILTER' '(' where ')' | 'KEEP' '(' 'DENSE_RANK' ('FIRST' | 'LAST') orderBy ')'
    | 'IGNORE NULLS' | 'RESPECT NULLS' | 'FROM FIRST OVER' window | 'FROM LAST OVER' window | 'OVER' window)*
  ;
argument
  : lambda | star | expression (('=>' | ':=') (expression | query | 'TABLE (' rest ')') | 'AS' label group? | name)? | query
  | STAGE | 'BULK' STRING | 'MODEL' QUOTED
  ;
callClause : 'IGNORE NULLS' | 'RESPECT NULLS' | orderBy | ('LIMIT' | 'HAVING MAX' | 'HAVING MIN') expression ;
callOption
  : ('RETURNING' | 'PASSING' | 'COLUMNS' | 'FORMAT' | 'USING' | 'DEFAULT' | 'WITH' | 'WITHOUT' | 'ON OVERFLOW'
    | 'NULL ON' | 'ABSENT ON' | 'ERROR ON' | 'COLLATE' | 'CHARACTER SET' | 'SET' | 'KEEP' | 'OMIT'
    | 'EMPTY ARRAY ON' | 'EMPTY OBJECT ON') rest
  ;
lambda : LAMBDA_AHEAD (name | '(' name typeName? (',' name typeName?)* ')') '->' expression ;
window : name | '(' name? ('PARTITION BY' expressions)? orderBy? frame? ')' ;
frame : ('ROWS' | 'RANGE' | 'GROUPS') ('BETWEEN' frameBound 'AND')? frameBound ('EXCLUDE' OTHER+)? ;
frameBound : 'UNBOUNDED PRECEDING' | 'UNBOUNDED FOLLOWING' | 'CURRENT ROW' | value ('PRECEDING' | 'FOLLOWING') ;

// Definitions

create : ('CREATE' OTHER* | 'REPLACE') (createTable | createView | createStream | createSequence | createIndex) ;
createTable
  : 'TABLE' 'IF NOT EXISTS'? objectName (layout | setting | 'COPY GRANTS')* tableElements?
    (layout | setting | origin | 'WITH (' properties ')' | 'COPY GRANTS' | 'COPY TAGS' | 'STORED AS' | 'STORE AS'
    | 'DEFINED AS' | 'AS OF' | 'USING TEMPLATE' | 'INHERITS' | skipped | ',')*
    (('AS' query | subquery) ('WITH NO DATA' | 'WITH' rest)?)?
  ;
origin : ('LIKE' | 'CLONE' | 'COPY' | 'PARTITION OF') objectName ;
createView
  : 'VIEW' 'IF NOT EXISTS'? objectName (setting | 'COPY GRANTS')* tableElements? rest? 'AS' query ('WITH' rest)?
  ;
alterView : 'ALTER VIEW' objectName tableElements? rest? 'AS' query ('WITH' rest)? ;
createStream
  : 'STREAM' 'IF NOT EXISTS'? objectName (setting | skipped)*
    ('ON' OTHER* ('TABLE' | 'VIEW' | 'STAGE') objectName (setting | skipped)*)?
  ;
createSequence : 'SEQUENCE' 'IF NOT EXISTS'? objectName rest? ;
createIndex : 'INDEX' OTHER* 'ON' 'ONLY'? objectName ('USING' name)? keys? ('NULLS NOT DISTINCT' | 'WHERE' | skipped)* ;
setting : SETTING_NAME '=' skipped ;

tableElements : '(' (tableElement (',' tableElement)* LAST_COMMA?)? ')' ;
tableElement
  : constraint attribute* | 'LIKE' objectName skipped* | ('PERIOD FOR' | 'EXCLUDE USING' | 'SUPPLEMENTAL LOG') skipped*
  | 'COLUMN'? label typeName? attribute*
  ;
attribute
  : constraint | 'REFERENCES' objectName
  | 'NOT NULL' | 'NULL' | 'SET NOT NULL' | 'DROP NOT NULL' | 'DROP DEFAULT' | 'SORTKEY' | PLACEHOLDER
  | ('DEFAULT' | 'DEFAULT ON NULL' | 'SET DEFAULT') predicate ('FOR' name)? | 'AS' predicate
  | ('TYPE' | 'SET DATA TYPE') typeName | 'COLLATE' (STRING | name ('.' label)*)
  | 'IDENTITY' | 'AS IDENTITY' | 'AUTOINCREMENT' | 'AUTO_INCREMENT' | 'NOT ENFORCED' | 'DISABLE' | 'NOVALIDATE' | 'NOT VALID'
  | 'DEFERRABLE' | 'NOT DEFERRABLE' | 'INITIALLY DEFERRED'
  | 'BY DEFAULT' | 'AS ROW' | 'AS JSON' | 'DELETE SET DEFAULT' | 'UPDATE SET DEFAULT'
  | 'COMMENT' | 'WITH' | 'SET' | 'UNSET' | 'DROP' | 'ADD' | 'GENERATED' | 'OPTIONS' | 'FIRST' | 'AFTER' | 'MASKING' | skipped
  ;
constraint
  : 'CONSTRAINT' 'IF EXISTS'? name
  | ('PRIMARY KEY' | 'UNIQUE' | 'FOREIGN KEY')
    ('KEY' | 'CLUSTERED' | 'NONCLUSTERED' | 'HASH' | 'NULLS DISTINCT' | 'NULLS NOT DISTINCT')* keys?
  | 'CHECK' 'NOT FOR REPLICATION'? '(' expression ')'
  ;

layout
  : ('CLUSTER BY' | 'ZORDER BY' | 'SORTKEY' | 'COMPOUND SORTKEY' | 'INTERLEAVED SORTKEY' | 'PARTITION BY' | 'PARTITIONED BY')
    (('LINEAR (' | 'RANGE (' | 'LIST (' | 'HASH (' | '(') key (',' key)* ')' | 'NONE' | 'AUTO' | expressions)
  | ('PARTITIONING =' | 'PARTITIONED_BY =' | 'SORTED_BY =') array
  | 'DROP CLUSTERING KEY'
  ;
keys : '(' key (',' key)* ')' ;
key : expression ('ASC' | 'DESC' | 'NULLS FIRST' | 'NULLS LAST' | 'WITHOUT OVERLAPS' | typeName)? skipped* ;
properties : (layout | skipped | ',')+ ;

alterTable : 'ALTER' OTHER* 'TABLE' 'IF EXISTS'? 'ONLY'? objectName alteration (',' (alteration | tableElement))* ;
alteration
  : ('WITH CHECK' | 'WITH NOCHECK')? ('ADD' | 'DROP' | 'ALTER' | 'MODIFY' | 'CHANGE' | 'DISABLE' | 'NOCHECK')
    ('COLUMN' | 'COLUMNS')? ('IF EXISTS' | 'IF NOT EXISTS')? (layout | tableFeature rest? | tableElements | tableElement)
  | 'RENAME' ('TO' objectName | ('COLUMN' | 'CONSTRAINT')? 'IF EXISTS'? label ('TO' label)?)
  | 'SWAP WITH' objectName | 'SET PROPERTIES' properties | layout
  | ('SET' | 'UNSET' | 'OWNER TO' | 'ENABLE' | OTHER) skipped*
  ;
tableFeature
  : 'SEARCH OPTIMIZATION' | 'ROW ACCESS' | 'ALL ROW ACCESS' | 'ROW LEVEL' | 'ROW FILTER' | 'DATA METRIC' | 'STORAGE LIFECYCLE'
  | 'PARTITION' | 'TRIGGER' | 'FEATURE' | 'DISTSTYLE' | 'DISTKEY' | 'ENCODE AUTO' | 'CHANGE_TRACKING'
  ;
optimize : 'OPTIMIZE' objectName 'FULL'? where? layout? ;
drop
  : 'DROP' OTHER* ('TABLE' | 'VIEW' | 'STREAM' | 'SEQUENCE') 'IF EXISTS'? objectName (',' objectName)* OTHER*
  ;

// The session

use : 'USE' ('DATABASE' | 'CATALOG' | 'SCHEMA' | 'ROLE' | 'WAREHOUSE' | 'SECONDARY ROLES')? (objectName | STRING) rest? ;
variables
  : ('SET' ('SESSION' | 'LOCAL' | 'VAR' | 'VARIABLE')? | 'ALTER SESSION' ('SET' | 'UNSET') | 'UNSET' | 'LET'
    | ('DECLARE' | 'DECLARE OR REPLACE') 'VARIABLE'?)?
    variable (','? variable)*
  ;
variable
  : (objectName | insertColumns)
    ( ('AS TABLE' | 'TABLE') tableElements
    | ('AS' | 'CONSTANT')? typeName? 'NOT NULL'?
      (('=' | ':=' | 'DEFAULT' | 'TO') expression | 'ON' | STRING | NUMBER | 'FOR' rest)? )
  ;
transaction : ('BEGIN' | 'START' | 'COMMIT' | 'END' | 'ROLLBACK' | 'ABORT') ('TO' | OTHER | ',')* ;
