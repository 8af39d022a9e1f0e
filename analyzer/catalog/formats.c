/* Tables of formats and SerDes. */
#include "analyzer/catalog/formats.h"

#include "analyzer/catalog/settings.h"
#include "ast/base/suggest.h"

static const char *const SERDES[] = {
#define SERDE(ID, class_name) class_name,
#include "analyzer/catalog/serdes.def"
#undef SERDE
};

#define HIVE_IO "org.apache.hadoop.hive.ql.io."
#define TEXT_CLASSES                                                                               \
    "org.apache.hadoop.mapred.TextInputFormat", HIVE_IO "HiveIgnoreKeyTextOutputFormat"
#define ORC_CLASSES HIVE_IO "orc.OrcInputFormat", HIVE_IO "orc.OrcOutputFormat"
#define PARQUET_CLASSES                                                                            \
    HIVE_IO "parquet.MapredParquetInputFormat", HIVE_IO "parquet.MapredParquetOutputFormat"
#define AVRO_CLASSES                                                                               \
    HIVE_IO "avro.AvroContainerInputFormat", HIVE_IO "avro.AvroContainerOutputFormat"

static const struct {
    const char *name;
    FileFormat format;
    SerdeKind serde; /* SERDE_OTHER: a setting names it */
    const char *input, *output;
    HiveVersions versions;
} FORMATS[] = {
    {"TEXTFILE", FORMAT_TEXT, SERDE_OTHER, TEXT_CLASSES, HIVE_ALL},
    {"SEQUENCEFILE", FORMAT_SEQUENCEFILE, SERDE_OTHER,
     "org.apache.hadoop.mapred.SequenceFileInputFormat", HIVE_IO "HiveSequenceFileOutputFormat",
     HIVE_ALL},
    {"RCFILE", FORMAT_RCFILE, SERDE_OTHER, HIVE_IO "RCFileInputFormat",
     HIVE_IO "RCFileOutputFormat", HIVE_ALL},
    {"ORC", FORMAT_ORC, SERDE_ORC, ORC_CLASSES, HIVE_ALL},
    {"PARQUET", FORMAT_PARQUET, SERDE_PARQUET, PARQUET_CLASSES, HIVE_ALL},
    {"AVRO", FORMAT_AVRO, SERDE_AVRO, AVRO_CLASSES, HIVE_ALL},
    {"ORCFILE", FORMAT_ORC, SERDE_ORC, ORC_CLASSES, HIVE_ALL},
    {"PARQUETFILE", FORMAT_PARQUET, SERDE_PARQUET, PARQUET_CLASSES, HIVE_ALL},
    {"AVROFILE", FORMAT_AVRO, SERDE_AVRO, AVRO_CLASSES, HIVE_ALL},
    {"JSONFILE", FORMAT_TEXT, SERDE_JSON, TEXT_CLASSES, HIVE_4},
};

SerdeKind serde_kind(Str class_name)
{
    for (SerdeKind kind = 0; kind < SERDE_OTHER; kind++)
        if (str_equal(class_name, str_from(SERDES[kind])))
            return kind;
    return SERDE_OTHER;
}

const char *serde_class(SerdeKind kind)
{
    return SERDES[kind];
}

bool storage_set_format(const Ctx *cx, TableStorage *storage, Str name)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (!str_equal_nocase(name, str_from(FORMATS[i].name)) ||
            !(FORMATS[i].versions & cx->version))
            continue;
        storage->format = FORMATS[i].format;
        storage->input_format = str_from(FORMATS[i].input);
        storage->output_format = str_from(FORMATS[i].output);
        if (storage->serde.data)
            return true;
        storage->serde = FORMATS[i].serde != SERDE_OTHER ? str_from(SERDES[FORMATS[i].serde])
                         : storage->format == FORMAT_RCFILE
                             ? setting_text(cx, SETTING_HIVE_DEFAULT_RCFILE_SERDE)
                             : setting_text(cx, SETTING_HIVE_DEFAULT_SERDE);
        return true;
    }
    return false;
}

FileFormat format_of_input_class(Str class_name)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (str_equal(class_name, str_from(FORMATS[i].input)))
            return FORMATS[i].format;
    return FORMAT_OTHER;
}

const char *format_name(FileFormat format)
{
    return format == FORMAT_OTHER ? "another format" : FORMATS[format].name;
}

void suggest_format_names(Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        suggestion_consider(suggestion, str_from(FORMATS[i].name));
}

void suggest_class_names(Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(SERDES); i++)
        suggestion_consider(suggestion, str_from(SERDES[i]));
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        suggestion_consider(suggestion, str_from(FORMATS[i].input));
        suggestion_consider(suggestion, str_from(FORMATS[i].output));
    }
}

Str serde_property(const Table *table, const TableStorage *storage, const char *key)
{
    Str value = properties_get(table->properties, key);
    return value.data ? value : properties_get(storage->serde_properties, key);
}

bool table_is_iceberg(const Table *table)
{
    return str_equal(table->storage_handler, STR(ICEBERG_HANDLER));
}

bool schema_is_in_metastore(const Ctx *cx, const TableStorage *storage)
{
    Str list = setting_text(cx, SETTING_HIVE_SERDES_USING_METASTORE_FOR_SCHEMA);
    return storage->serde.length &&
           memmem(list.data, list.length, storage->serde.data, storage->serde.length);
}
