/* Hadoop's configuration format: <configuration><property><name/><value/></property>... */
#include "backends/session/hive_site.h"

#include <libxml/parser.h>

#include "analyzer/catalog/settings.h"
#include "ast/base/file.h"
#include "ast/base/library.h"

#define LIBXML "libxml2.so.2"

static void free_document(void *document)
{
    LIBRARY_FUNCTION(LIBXML, xmlFreeDoc)(document);
}

static bool is_element(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

static Str text_under(Ctx *cx, const xmlNode *first_child)
{
    Buf text = buf_new(cx->arena);
    for (const xmlNode *node = first_child; node; node = node->next)
        if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)
            buf_text(&text, (const char *)node->content);
    return str_trim(buf_view(&text));
}

/* Hadoop takes a field as a child element or as an attribute. */
static Str field_of(Ctx *cx, const xmlNode *property, const char *field)
{
    for (const xmlNode *node = property->children; node; node = node->next)
        if (is_element(node, field))
            return text_under(cx, node->children);
    for (const xmlAttr *attribute = property->properties; attribute; attribute = attribute->next)
        if (strcmp((const char *)attribute->name, field) == 0)
            return text_under(cx, attribute->children);
    return (Str){0};
}

const char *hive_site_load(Ctx *cx, const char *path)
{
    Str text;
    int error = file_read(cx->arena, path, &text);
    if (error)
        return strerror(error);
    __typeof__(xmlReadMemory) *read_memory = LIBRARY_FUNCTION(LIBXML, xmlReadMemory);
    if (!read_memory)
        return "the library " LIBXML " is not installed";
    xmlDoc *document = read_memory(text.data, (int)text.length, NULL, NULL,
                                   XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!document) {
        const xmlError *cause = LIBRARY_FUNCTION(LIBXML, xmlGetLastError)();
        return str_format(cx->arena, "not well-formed XML at line %d", cause ? cause->line : 1)
            .data;
    }
    arena_defer(cx->arena, free_document, document);
    const xmlNode *root = LIBRARY_FUNCTION(LIBXML, xmlDocGetRootElement)(document);
    if (!is_element(root, "configuration"))
        return "its root element is not <configuration>";
    for (const xmlNode *node = root->children; node; node = node->next) {
        if (!is_element(node, "property"))
            continue;
        Str name = field_of(cx, node, "name"), value = field_of(cx, node, "value");
        if (name.length && value.length)
            settings_put(cx, name, value);
    }
    return NULL;
}
