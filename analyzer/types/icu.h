/* ICU, loaded on first use. A function is NULL if the library is missing. */
#pragma once

#include <unicode/uvernum.h>

#include "ast/base/library.h"

#define ICU(function) LIBRARY_FUNCTION("libicuuc.so." U_ICU_VERSION_SHORT, function)
#define ICU_I18N(function) LIBRARY_FUNCTION("libicui18n.so." U_ICU_VERSION_SHORT, function)
