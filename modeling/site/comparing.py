"""Whether a new version is clearly worse than the active one. Only workers import this module."""

from statistics import fmean

from scipy.stats import binomtest

from modeling.site.models import HeldOut, Version

# What a version may lose before it counts as clearly worse, and how rarely chance alone may give that loss.
ACCURACY_ALLOWANCE = 0.02
PROBE_ALLOWANCE = 0.1
CHANCE = 0.005
# With this many times the labels, a version has outgrown the built-in sentences that guided the one before.
OUTGROWN = 4
# A balanced accuracy that hard posts alone do not explain. Guessing scores 0.5.
NEAR_GUESSING = 0.65


def shortfall(new: Version, active: Version) -> str:
    """How the new version is clearly worse than the active one, or an empty string."""
    faults = [*(accuracy_faults(new, active) or guessing_faults(new, active)), *probe_faults(new, active)]
    return f"It is clearly worse than version {active.number}: {'; '.join(faults)}." if faults else ""


def accuracy_faults(new: Version, active: Version) -> list[str]:
    """On the posts that both learned from, since rounds chosen for being hard lower a version's figures.

    Each is held to the labels that it was given, so that labels which have turned to noise are noticed.
    """
    now, before = new.held_out(), active.held_out()
    shared = now.keys() & before.keys()
    lost = sum(before[post].right and not now[post].right for post in shared)
    gained = sum(now[post].right and not before[post].right for post in shared)
    if lost <= gained or binomtest(lost, lost + gained, alternative="greater").pvalue > CHANCE:
        return []
    accuracy, earlier = (balanced_accuracy([results[post] for post in shared]) for results in (now, before))
    if accuracy >= earlier - ACCURACY_ALLOWANCE:
        return []
    return [f"on the same {len(shared):,} posts, balanced accuracy fell from {earlier:.2f} to {accuracy:.2f}"]


def guessing_faults(new: Version, active: Version) -> list[str]:
    """A large import with its labels the wrong way round can leave the earlier posts judged as before."""
    now, before = (version.metrics["balanced_accuracy"] for version in (new, active))
    if now["value"] >= NEAR_GUESSING or now["high"] >= before["low"]:
        return []
    return [f"balanced accuracy fell from {before['value']:.2f} to {now['value']:.2f}, and guessing gets 0.5"]


def balanced_accuracy(results: list[HeldOut]) -> float:
    classes = {result.y for result in results}
    return fmean(fmean(result.right for result in results if result.y == y) for y in classes)


def probe_faults(new: Version, active: Version) -> list[str]:
    # Another reader is tried on other sentences.
    if new.feature_version != active.feature_version or new.label_count >= OUTGROWN * active.label_count:
        return []
    faults = []
    now, before = (version.report["probes"]["harmless_flagged"] for version in (new, active))
    if now > before + PROBE_ALLOWANCE:
        faults.append(f"it flags {now:.0%} of the harmless test sentences, up from {before:.0%}")
    now, before = (version.report["probes"]["hostile_caught"] for version in (new, active))
    if now < before - PROBE_ALLOWANCE:
        faults.append(f"it catches {now:.0%} of the hostile test sentences, down from {before:.0%}")
    return faults
