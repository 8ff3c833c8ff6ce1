"""A run's plan: every case that the output folder knows, the job behind each, and which are still to do."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from app.core.benchmark.corpus import Corpus
from app.core.benchmark.effort import Effort
from app.core.benchmark.folder import Folder, Ledger
from app.core.benchmark.jobs import BUILDERS, Calibration, Job, Pretraining
from app.core.benchmark.papers import LSTM_CASES, PILOT_HOUSE
from app.core.benchmark.selection import LSTM, NETWORKS, Case, Selection
from app.core.errors import InputError
from app.core.sensors.catalogue import DEFAULT_SEED
from app.core.sensors.lstm import Lstm
from app.core.sensors.published.site import PublishedTcn, bundled_state

_bundled_state = cache(bundled_state)


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    folder: Folder
    effort: Effort
    ledger: Ledger  # with this run's cases added
    asked: frozenset[Case]
    left_out: tuple[str, ...]  # records that were asked for and cannot be used, each with the reason
    device: str = "cpu"
    remote: bool = False  # whether the workers are on other computers

    def calibrations(self) -> dict[Case, Calibration]:
        """For the ledger's cases that this corpus can serve, each with its pretrained start if that is ready."""
        jobs = {case: self._calibration(case) for case in self.ledger.cases if case.record in self.corpus.sites}
        return {case: job for case, job in jobs.items() if not job.site.why_ineligible(job.steps)}

    def to_do(self) -> list[Job]:
        """What this run asked for, and the quick fits of earlier runs that have gone stale. Pretraining comes first."""
        wanted = (job for case, job in self.calibrations().items() if case in self.asked or isinstance(job.model, str))
        jobs = [job for job in {job.key: job for job in wanted}.values() if self.folder.load(job.key) is None]
        return [*dict.fromkeys(job.after for job in jobs if job.after), *jobs]

    def pretraining(self, network: str) -> Pretraining:
        effort, checkpoints = self.effort, None if self.remote else self.folder.fits
        return Pretraining(network, effort.pretraining_epochs, effort.pretraining_series, self.device, checkpoints)

    def _calibration(self, case: Case) -> Calibration:
        site = self.corpus.sites[case.record]
        kind = f"{case.part}: {case.model} on {case.hours} h" if case.hours else case.part
        job = Calibration(kind, site, case.steps(site), case.seed, self._model(case))
        if case.part != NETWORKS or case.model == "tcn":
            return job
        pretraining = self.pretraining(case.model)
        pretrained = self.folder.load(pretraining.key)
        return job.starting_from(pretrained.arrays) if pretrained else replace(job, after=pretraining)

    def _model(self, case: Case) -> PublishedTcn | Lstm | str:
        published = PublishedTcn(True, self.effort.calibration_epochs, device=self.device)
        if case.part == NETWORKS:
            # Each network has one pretraining, the TCN too, so that the seeds mean the same for all four.
            start = _bundled_state(DEFAULT_SEED) if case.model == "tcn" else None
            return replace(published, build=BUILDERS[case.model], start=start)
        if case.model == "lstm":
            named = self.corpus.sites[case.record].lstm_case if case.part == LSTM else None
            lstm = LSTM_CASES[named or PILOT_HOUSE].model
            return replace(lstm, epochs=self.effort.lstm_epochs or lstm.epochs, device=self.device)
        if case.model == "tcn":
            return replace(published, start=_bundled_state(case.seed))
        return replace(published, pretrained=False) if case.model == "tcn-site-only" else case.model


def make_plan(
    corpus: Corpus, folder: Folder, effort: Effort, selection: Selection, device: str = "cpu", remote: bool = False
) -> Plan:
    earlier = _earlier_runs(corpus, folder, effort)
    if selection.forget_earlier:
        earlier = replace(earlier, cases=())
    if not (selection.parts or earlier.cases):
        raise InputError(f"{folder.path} holds no benchmark to report.")
    development = selection.development_site(corpus, earlier.development)
    sites = selection.sites(corpus)
    left_out = list(corpus.unreadable.values())
    if effort.most_records and len(sites) > effort.most_records:
        left_out.append(f"All but the first {effort.most_records} records, as this is a {effort.name}.")
        sites = sites[: effort.most_records]
    if NETWORKS in selection.parts and development is None:
        left_out.append("The comparison of networks: no record suits it. Name one with --development.")
    eligible, reasons = _eligible(selection.cases(sites, development), corpus)
    if selection.parts and not eligible:
        raise InputError(" ".join(["There is nothing to fit.", *[*reasons, *left_out][:3]]))
    ledger = Ledger(effort.name, development, list(dict.fromkeys([*earlier.cases, *eligible])))
    return Plan(corpus, folder, effort, ledger, frozenset(eligible), (*left_out, *reasons), device, remote)


def _earlier_runs(corpus: Corpus, folder: Folder, effort: Effort) -> Ledger:
    earlier = folder.ledger() or Ledger(effort.name, None, ())
    if earlier.effort != effort.name:
        change = "Add" if effort.is_result else "Leave out"
        raise InputError(f"{folder.path} holds the {earlier.effort}. {change} --quick, or choose a new folder.")
    if earlier.cases and not any(case.record in corpus.sites for case in earlier.cases):
        raise InputError(f"{folder.path} holds the results of another corpus. Name that one, or choose a new folder.")
    return earlier


def _eligible(cases: Iterable[Case], corpus: Corpus) -> tuple[list[Case], list[str]]:
    eligible, reasons = [], []
    for case in cases:
        site = corpus.sites[case.record]
        if reason := site.why_ineligible(case.steps(site)):
            reasons.append(f"{site.name}: {reason}.")
        else:
            eligible.append(case)
    return eligible, list(dict.fromkeys(reasons))
