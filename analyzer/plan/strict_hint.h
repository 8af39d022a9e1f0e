/* The hint of a refusal by strict mode. */
#pragma once

#include "analyzer/catalog/settings.h"

/* Gives the remedy, and then the SET that lifts the check under the present settings. */
static inline void strict_hint(Ctx *cx, Diag *diag, StrictCheck check, const char *remedy)
{
    SettingId setting = strict_check_setting(cx, check);
    diag_hint(cx, diag, "%s; if it is meant, SET %s=%s", remedy, setting_name(setting),
              setting == SETTING_HIVE_MAPRED_MODE ? "nonstrict" : "false");
}
