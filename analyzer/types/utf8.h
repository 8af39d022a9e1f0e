/* Moved. */
#include "ast/base/utf8.h"
