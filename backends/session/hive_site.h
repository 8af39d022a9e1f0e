/* Reads a cluster's settings from its hive-site.xml. */
#pragma once

#include "ast/base/ctx.h"

/* Puts each property into cx->settings, unchecked, as Hive does. Returns NULL, or what is wrong
 * with the file. */
const char *hive_site_load(Ctx *cx, const char *path);
