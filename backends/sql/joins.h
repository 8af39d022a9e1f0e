#pragma once

#include "backends/sql/block.h"

SqlBlock block_of_join(Emitter *emitter, const Operator *op);
