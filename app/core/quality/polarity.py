"""A reversed plate or swapped probes, told by which way round a passive element fits the flux."""

import numpy as np

from app.core.quality.edits import Edits
from app.core.quality.faults import Finding, Remedy
from app.core.quality.response import Rows

MIN_HOURS = 3
CLEARLY_BETTER = 3  # one misfit over another
BEYOND_DOUBT = 10
# Sun in the room makes the flux rise with the outdoor air, which flatters the fits with the probes exchanged.
HANDICAP_OF_SWAPPED, HANDICAP_OF_BOTH = 2, 4
# Stored heat can flow against ΔT: strongly for hours after the heating stops, and weakly for days.
BACKFLOW_W_M2, BACKFLOW_FADES_H, LASTING_BACKFLOW_W_M2 = 15, 12, 3
FIT_ALONE_DECIDES_H = 36

# Worded as corrections: a plate turned over on the wall as well would be wrong again from then on.
REVERSE = Remedy("Correct for a reversed plate", Edits(reverse_flux=True))
SWAP = Remedy("Correct for swapped probes", Edits(swap_probes=True))
BOTH = Remedy("Correct for both", Edits(reverse_flux=True, swap_probes=True))


def find_polarity(steps: Rows, swapped_steps: Rows) -> list[Finding]:
    rows, swapped_rows = steps.hourly(), swapped_steps.hourly()
    if len(rows) < MIN_HOURS:
        return []
    (_, as_logged), (_, reversed_) = rows.fit(), rows.fit(-1)
    (_, swapped), (_, both) = swapped_rows.fit(), swapped_rows.fit(-1)
    first, stop = int(rows.steps[0]), int(steps.steps[-1]) + 1

    gain = min(as_logged, HANDICAP_OF_BOTH * both) / min(reversed_, HANDICAP_OF_SWAPPED * swapped)
    backflow = -rows.q.mean() * np.sign(rows.delta_t.mean())
    long_enough = len(rows) >= FIT_ALONE_DECIDES_H
    if long_enough:
        negative = gain > CLEARLY_BETTER or (gain > 1 and backflow > LASTING_BACKFLOW_W_M2)
    else:
        negative = gain > CLEARLY_BETTER and backflow > BACKFLOW_W_M2 * np.exp(-len(rows) / BACKFLOW_FADES_H)

    if negative:
        # The room's quick changes reach the plate at once and the weather's do not, which tells the two apart.
        likelier = "a reversed plate" if reversed_ <= swapped else "swapped probes"
        message = (
            "The flux responds the wrong way to the temperatures. Either the plate is fixed or wired the wrong way "
            f"round, or the indoor and outdoor probes are swapped; the readings look more like {likelier}."
        )
        mends = (REVERSE, SWAP) if reversed_ <= swapped else (SWAP, REVERSE)
        title = "Reversed plate or swapped probes"
        return [Finding("reversed", "q", first, stop, title, message, hard=True, cut=False, mends=mends)]
    if long_enough and as_logged > BEYOND_DOUBT * both:
        message = (
            "The flux follows the outdoor probe at once and the indoor one late. Either the plate is on the outer "
            "face, or it is reversed and the probes are swapped as well. The average U-value is the same either way, "
            "but the model fits better with the probe on the plate's side as the indoor one."
        )
        return [
            Finding("mirrored", "q", first, stop, "Flux follows the outdoor probe", message, cut=False, mends=(BOTH,))
        ]
    return []
