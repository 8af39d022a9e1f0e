/* Starts a TRANSFORM's script. */
#include "backends/interpreter/script.h"

bool run_script(Ctx *cx, const Interpretation *how, const PlanTransform *transform, Batches input,
                Batches *output)
{
    (void)how, (void)input, (void)output;
    diag_report(cx, DIAG_UNSUPPORTED, transform->base.span, "running a TRANSFORM is not supported");
    return false;
}
