"""What each check and each method is, for someone who has not read the standard."""

CHECKS = {
    "duration": "The test must last at least this long. Only whole days count, so that day and night weigh alike.",
    "last_day": "How far the result moved when the last 24 h were added. A large change means it has not settled.",
    "two_thirds": "The result from the first two thirds of the days against that from the last two thirds. "
    "They differ when the weather or the heating changed during the test.",
    "stored_heat": "Heat that the element stored or gave back, as a share of the heat that passed through it. "
    "If this fails, an accepted storage correction or dynamic analysis can stand in for it.",
    "nights": "A light element is judged by night only, as the sun drives its flux by day.",
    "three_nights": "Three nights in a row must each give nearly the same U-value.",
    "backward_nights": "A light element stores too little to pass heat from cold to warm for a whole night.",
    "hours": "The model must see at least two cycles of day and night before the plate can go.",
    "measured_hours": "The calibration's hours that hold good readings, without gaps, cuts and exclusions.",
    "excitation": "With a small difference between indoors and outdoors, the sensors' errors swamp the signal.",
    "left_out_bias": "The model is fitted without one day, then predicts that day's heat. This is how far off it is.",
    "daily_integrals": "How closely the model gives back each day's total heat during the calibration.",
    "interval": "How sure the model is of the U-value: half the width of its 90 % interval. It narrows with time.",
}
METHODS = {
    "average": "The sum of the flux over the sum of ΔT, across whole days. This is the standard's usual method.",
    "storage": "The average method, less the heat that the element stored between the first day and the last.",
    "dynamic": "A fit of the element's response to changing temperatures (ISO 9869-1, Annex B).",
    "night": "The average method on night-time readings only, for windows and other light elements.",
    "best_window": "The run of whole days that meets the checks best. It never completes a measurement.",
}
HOW_IT_WORKS = """\
1. Fix a plate and two temperature probes to a wall, and log for at least 48 h.
2. Drop the download on this window. A model is calibrated on the measured flux.
3. When the verdict is “move”, choose “Move plate…” and leave the probes up. They continue the flux virtually.
4. Drop later downloads as they come, then write the report.

Fix: a fault prevents an answer.
Defer: indoors and outdoors differ by less than 3 K.
Wait: leave the plate on. The U-value is provisional.
Move: the plate can go. The U-value is model-assisted.
Complete: the measured flux meets ISO 9869-1.

Rest the pointer on a check to see what it means."""
