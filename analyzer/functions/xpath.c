/* XPath, by libxml2, which is loaded on first use and may reach neither files nor the network. */
#include <libxml/parser.h>
#include <libxml/xpath.h>

#include "analyzer/functions/family.h"
#include "analyzer/types/number_text.h"
#include "ast/base/library.h"

#define XML(function) LIBRARY_FUNCTION("libxml2.so.2", function)

/* What the last row left, freed at the next row or with the site. */
typedef struct Query {
    xmlDoc *document;
    xmlXPathObject *result;
} Query;

static void clear(void *data)
{
    Query *query = data;
    XML(xmlXPathFreeObject)(query->result);
    XML(xmlFreeDoc)(query->document);
    *query = (Query){0};
}

static void ignore_error(void *data UNUSED, xmlError *error UNUSED)
{
}

static void ignore_message(void *data UNUSED, const char *format UNUSED, ...)
{
}

static Query *site_query(CallSite *site)
{
    if (!site->state) {
        XML(xmlInitParser)();
        arena_defer(site->eval->state_arena, clear, site_state(site, sizeof(Query)));
    }
    XML(xmlSetGenericErrorFunc)(NULL, ignore_message);
    clear(site->state);
    return site->state;
}

/* NULL if an argument is empty, or after an error. */
static Query *run_query(CallSite *site, Str xml, Str path)
{
    if (!xml.length || !path.length)
        return NULL;
    if (!XML(xmlReadMemory)) {
        eval_fail(site->eval, "the xpath functions need libxml2, which is not installed");
        return NULL;
    }
    const xmlChar *expression = (const xmlChar *)str_copy(site->eval->arena, path).data;
    Query *query = site_query(site);
    query->document = XML(xmlReadMemory)(xml.data, (int)xml.length, NULL, "UTF-8",
                                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                             XML_PARSE_IGNORE_ENC);
    xmlXPathContext *context = query->document ? XML(xmlXPathNewContext)(query->document) : NULL;
    if (!context) {
        eval_fail(site->eval, "`%s` was given malformed XML", site->call->function->name.data);
        return NULL;
    }
    context->error = ignore_error;
    context->node = (xmlNode *)query->document;
    query->result = XML(xmlXPathEval)(expression, context);
    XML(xmlXPathFreeContext)(context);
    if (!query->result)
        eval_fail(site->eval, "`%.*s` is not a valid XPath expression", STR_ARG(path));
    return query->result ? query : NULL;
}

static Value copy_text(const CallSite *site, const xmlChar *text)
{
    return value_string(str_copy(site->eval->arena, str_from(text ? (const char *)text : "")));
}

/* Elements have no value of their own, and are left out. */
KERNEL(node_values)
{
    const Query *query = run_query(site, args[0].string, args[1].string);
    if (query && query->result->type != XPATH_NODESET)
        return eval_fail(site->eval, "the path of `xpath` must select nodes");
    const xmlNodeSet *nodes = query ? query->result->nodesetval : NULL;
    VEC(Value) values = {0};
    for (int i = 0; nodes && i < nodes->nodeNr; i++) {
        const xmlNode *node = nodes->nodeTab[i];
        if (node->type == XML_ATTRIBUTE_NODE)
            vec_push(site->eval->arena, &values,
                     copy_text(site, node->children ? node->children->content : NULL));
        else if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE ||
                 node->type == XML_COMMENT_NODE)
            vec_push(site->eval->arena, &values, copy_text(site, node->content));
    }
    return value_list(values.items, values.count);
}

KERNEL(one_value)
{
    const Type *type = site->call->type;
    Query *query = run_query(site, args[0].string, args[1].string);
    if (!query)
        return NULL_VALUE;
    if (type->kind == TYPE_STRING) {
        query->result = XML(xmlXPathConvertString)(query->result);
        return query->result ? copy_text(site, query->result->stringval) : NULL_VALUE;
    }
    if (type->kind == TYPE_BOOLEAN)
        return value_boolean(XML(xmlXPathCastToBoolean)(query->result));
    double number = XML(xmlXPathCastToNumber)(query->result);
    if (type_is_integer(type))
        return value_integer(integer_from_real(type->kind, number));
    return value_real(type->kind == TYPE_FLOAT ? (float)number : number);
}

#define XPATH(name, type)                                                                          \
    SCALAR(name, HIVE_ALL, STRICT, type "(string,string)", one_value,                              \
           name "(xml, path): the value of an XPath expression, as " type)

static const Function functions[] = {
    SCALAR("xpath", HIVE_ALL, STRICT | PLAIN_COUNT,
           "array<string> <- primitive>string primitive>string", node_values,
           "xpath(xml, path): the texts and attributes that an XPath expression selects"),
    XPATH("xpath_string", "string"),
    XPATH("xpath_boolean", "boolean"),
    XPATH("xpath_short", "smallint"),
    XPATH("xpath_int", "int"),
    XPATH("xpath_long", "bigint"),
    XPATH("xpath_float", "float"),
    XPATH("xpath_double", "double"),
    SYNONYM("xpath_number", HIVE_ALL, "xpath_double"),
};
DEFINE_FAMILY(xpath, functions);
