/* Statements that change tables, one after another. Mutated text seldom makes such a history, so
 * here each byte chooses a statement or fills one of its holes. The history is compiled whole, and
 * run a statement at a time on a warehouse in the working folder, which must always open again.
 * HQLC_FUZZ_SHOW=1 prints the statements. */
#include "backends/api/hqlc.h"
#include "backends/storage/disk.h"
#include "fuzz.h"

enum { MOST_STATEMENTS = 12 };

#define EIGHT(x)                                                                                   \
#x "1 INT," #x "2 INT," #x "3 INT," #x "4 INT," #x "5 INT," #x "6 INT," #x "7 INT," #x "8 INT,"

/* A hole is a $ and a letter. Its choices are separated by |. */
static const char *const HOLES['z' + 1] = {
    ['t'] = "t|t|t|u|v",
    ['c'] = "a|b|c|p|q",
    ['y'] = "INT|STRING|BIGINT|DECIMAL(6,2)|DATE|VARCHAR(2)|ARRAY<INT>|STRUCT<x:INT>",
    ['w'] = "|||" EIGHT(w) EIGHT(x) EIGHT(y) EIGHT(z),
    ['k'] = "||EXTERNAL|TEMPORARY|TRANSACTIONAL",
    ['f'] = "TEXTFILE|ORC|PARQUET|AVRO|RCFILE|SEQUENCEFILE|JSONFILE",
    ['p'] = "|PARTITIONED BY (p STRING)|PARTITIONED BY (p INT, q STRING)",
    ['l'] = ("||CLUSTERED BY ($c) INTO 2 BUCKETS|CLUSTERED BY ($c) SORTED BY ($c) INTO 3 BUCKETS|"
             "SKEWED BY ($c) ON (1) STORED AS DIRECTORIES"),
    ['s'] = "|PARTITION (p=$v)|PARTITION (p=$v, q=$v)|PARTITION (p)|PARTITION (p=$v, q)",
    ['v'] = "1|'2'|'x/y'|NULL",
    ['a'] = "|CASCADE",
    ['o'] = "INTO|OVERWRITE",
    ['m'] = "||FIRST|AFTER $c",
    ['n'] = ("PRIMARY KEY ($c) DISABLE RELY|UNIQUE ($c) DISABLE|CHECK ($c > 0)|"
             "FOREIGN KEY ($c) REFERENCES $t ($c) DISABLE RELY"),
    ['q'] = ("SELECT * FROM $t|SELECT $c, count(*) n FROM $t GROUP BY $c|"
             "SELECT x.* FROM $t x LEFT JOIN $t y ON x.$c = y.$c WHERE x.$c >= $v|"
             "SELECT $c FROM $t TABLESAMPLE (BUCKET 1 OUT OF 2)"),
    ['x'] = ("ADD COLUMNS ($c $y) $a|CHANGE $c $c $y $m $a|REPLACE COLUMNS ($w $c $y, $c $y) $a|"
             "DROP COLUMN $c $a|SET FILEFORMAT $f|SET LOCATION '/elsewhere'|CONCATENATE|"
             "UPDATE STATISTICS FOR COLUMN $c SET ('numNulls'='1')|RENAME TO $s|COMPACT 'major'|"
             "SET SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"),
    ['z'] =
        ("$l|NOT CLUSTERED|NOT SKEWED|ADD CONSTRAINT k $n|DROP CONSTRAINT k|RENAME TO $t|ADD $s|"
         "DROP $s|DROP PARTITION (p < $v)|PARTITION COLUMN (p $y)|EXCHANGE $s WITH TABLE $t|"
         "SET TBLPROPERTIES ('EXTERNAL'='TRUE')|SET TBLPROPERTIES ('transactional'='true')"),
    ['h'] =
        "CREATE $k TABLE $t ($w a $y, b $y) $p $l STORED AS $f|CREATE TABLE $t LIKE $t|"
        "CREATE TABLE $t STORED AS $f AS $q|CREATE OR REPLACE VIEW $t AS $q|"
        "CREATE MATERIALIZED VIEW $t AS $q|ALTER MATERIALIZED VIEW $t REBUILD|"
        "ALTER TABLE $t $x|ALTER TABLE $t $s $x|ALTER TABLE $t $z|DROP TABLE $t|DROP VIEW $t|"
        "INSERT $o TABLE $t $s SELECT $v, $v|INSERT $o TABLE $t $s SELECT $v, $v, $v|"
        "INSERT $o TABLE $t $s $q|INSERT INTO $t $s ($c) VALUES ($v)|TRUNCATE TABLE $t $s|"
        "UPDATE $t SET $c = $v|DELETE FROM $t WHERE $c = $v|MSCK REPAIR TABLE $t SYNC PARTITIONS|"
        "ANALYZE TABLE $t $s COMPUTE STATISTICS FOR COLUMNS|EXPORT TABLE $t $s TO '/export'|"
        "IMPORT TABLE $t FROM '/export'|SHOW CREATE TABLE $t|DESCRIBE FORMATTED $t $s|$q",
};

static void expand(Buf *out, Str text, Str *bytes)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != '$') {
            buf_char(out, text.data[i]);
            continue;
        }
        const char *choice = HOLES[(unsigned char)text.data[++i]];
        unsigned count = 1;
        for (const char *bar = choice; (bar = strchr(bar, '|')); bar++)
            count++;
        unsigned chosen = bytes->length ? (unsigned char)bytes->data[0] % count : 0;
        *bytes = str_slice(*bytes, bytes->length > 0, bytes->length);
        while (chosen--)
            choice = strchr(choice, '|') + 1;
        expand(out, (Str){choice, strcspn(choice, "|")}, bytes);
    }
}

static void check_finding(void *script, const HqlcFinding *finding)
{
    if (strcmp(finding->rule, "trouble") != 0 && !strstr(finding->message, "own fault"))
        return;
    fprintf(stderr, "%s%s\n", buf_view(script).data, finding->message);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const SETTINGS[] = {
        "hive.exec.dynamic.partition.mode=nonstrict", "hive.support.concurrency=true",
        "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager", NULL};
    Arena arena;
    arena_init(&arena, NULL);
    Buf script = buf_new(&arena);
    HqlcOptions options = {.hive_version = hive_version_number(fuzz_version(data, size)),
                           .hiveconf = SETTINGS,
                           .warehouse = "warehouse"};
    HqlcHandlers handlers = {&script, .finding = check_finding};
    Str bytes = fuzz_text(data, size);
    disk_remove_tree(options.warehouse);
    for (int count = 0; bytes.length && count < MOST_STATEMENTS; count++) {
        size_t start = script.length;
        expand(&script,
               count ? STR("$h;\n")
                     : STR("CREATE $k TABLE t ($w a $y, b $y) $p $l STORED AS $f;\n"),
               &bytes);
        if (getenv("HQLC_FUZZ_SHOW"))
            fputs(buf_view(&script).data + start, stderr);
        hqlc_run(&options, "statement", buf_view(&script).data + start, &handlers);
    }
    hqlc_compile(&options, "history", buf_view(&script).data, &handlers);
    arena_release(&arena);
    return 0;
}
