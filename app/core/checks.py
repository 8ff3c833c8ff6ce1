from dataclasses import dataclass
from typing import Any, Literal, Self

Status = Literal["passed", "failed", "not_assessable"]


@dataclass(frozen=True)
class Check:
    """One test of a result. A failed check is a result too; one that cannot be made says why."""

    name: str  # snake_case, stable: scripts read it from the JSON
    title: str
    value: float | None
    limit: float
    unit: str
    status: Status
    at_least: bool = False  # whether the limit is a floor or a ceiling
    reason: str = ""  # why it is not assessable, or what it rests on

    @classmethod
    def of(
        cls,
        name: str,
        title: str,
        value: float | None,
        limit: float,
        unit: str,
        at_least: bool = False,
        reason: str = "",
    ) -> Self:
        if value is None:
            return cls(name, title, None, limit, unit, "not_assessable", at_least, reason)
        passed = value >= limit if at_least else value <= limit
        return cls(name, title, float(value), limit, unit, "passed" if passed else "failed", at_least, reason)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("name", "value", "limit", "unit", "status", "reason")}
