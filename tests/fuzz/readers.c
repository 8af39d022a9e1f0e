/* A table's file in each format. It goes in the working folder. */
#include "backends/api/hqlc.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *magic, *storage;
    } FORMATS[] = {
        {"ORC", "STORED AS ORC"},
        {"PAR1", "STORED AS PARQUET"},
        {"Obj", "STORED AS AVRO"},
        {"SEQ", "STORED AS SEQUENCEFILE"},
        {"RCF", "STORED AS RCFILE"},
        {"{", "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe'"},
        {"\"", "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"},
        {"", "STORED AS TEXTFILE"},
    };
    Str content = {size ? (const char *)data : "", size};
    size_t format = 0;
    while (!str_starts_with(content, str_from(FORMATS[format].magic)))
        format++;
    fuzz_write("data", content);
    char script[512];
    snprintf(script, sizeof script,
             "SET hive.fileformat.check=false;"
             "CREATE TABLE t (a INT, b STRING, c DECIMAL(9,2), d TIMESTAMP, e "
             "ARRAY<STRUCT<x:DOUBLE>>, m MAP<STRING,BIGINT>) %s;"
             "LOAD DATA LOCAL INPATH 'data' INTO TABLE t; SELECT * FROM t",
             FORMATS[format].storage);
    hqlc_run(NULL, "script", script, NULL);
    return 0;
}
