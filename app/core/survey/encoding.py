"""Dataclasses as JSON and back. Files, photos and arrays stay outside it, as blobs named by their SHA-256."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

import cattrs
import numpy as np
import pandas as pd
from cattrs.strategies import configure_union_passthrough

from app.core.record import Floats, Mask
from app.core.standards.assessment import IsoAssessment
from app.core.standards.results import MethodResult

Value = TypeVar("Value")
Blobs = dict[str, bytes]


def _exactly(*kinds: type) -> Any:
    """cattrs would convert instead: 48 would come back as 48.0, and any text as true."""

    def checked(value: Any, _: type) -> Any:
        if not isinstance(value, kinds):
            raise TypeError(f"{type(value).__name__} in place of {kinds[0].__name__}")
        return value

    return checked


def _one_of_each(iso: IsoAssessment) -> IsoAssessment:
    """A method that fills two fields, such as `average` and `basis`, is one object again: callers ask with `is`."""
    methods = {name: value for name, value in vars(iso).items() if isinstance(value, MethodResult)}
    by_name: dict[str, Any] = {method.name: method for method in methods.values()}
    return replace(iso, **{name: by_name[method.name] for name, method in methods.items()})


def _converter(omit_if_default: bool) -> cattrs.Converter:
    converter = cattrs.Converter(omit_if_default=omit_if_default, detailed_validation=False, forbid_extra_keys=True)
    configure_union_passthrough(str | bool | int | float | None, converter)
    converter.register_structure_hook(float, _exactly(float, int))
    for kind in (bool, str, bytes):
        converter.register_structure_hook(kind, _exactly(kind))
    converter.register_structure_hook_func(lambda kind: kind in (np.ndarray, Floats, Mask), _exactly(np.ndarray))
    converter.register_structure_hook(date, lambda text, _: date.fromisoformat(text))
    converter.register_structure_hook(pd.Timestamp, lambda text, _: pd.Timestamp(text))
    structure_iso = converter.get_structure_hook(IsoAssessment, cache_result=False)
    converter.register_structure_hook(IsoAssessment, lambda plain, kind: _one_of_each(structure_iso(plain, kind)))
    return converter


_WHOLE = _converter(omit_if_default=False)
_BRIEF = _converter(omit_if_default=True)


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def encode(value: object, blobs: Blobs, converter: cattrs.Converter = _WHOLE) -> str:
    """Adds the blobs that the text refers to."""

    def plain(leaf: object) -> object:
        match leaf:
            case bytes():
                name = sha256(leaf)
                blobs[name] = leaf
                return {"$blob": name}
            case np.ndarray():
                return {"$array": leaf.tobytes(), "dtype": leaf.dtype.str, "shape": leaf.shape}
            case np.generic():
                return leaf.item()
            case date():
                return leaf.isoformat()
        raise TypeError(f"A survey cannot store a {type(leaf).__name__}")

    return json.dumps(converter.unstructure(value), default=plain, separators=(",", ":"))


def decode(text: str, kind: type[Value], blobs: Mapping[str, bytes]) -> Value:
    def leaf(entry: dict[str, Any]) -> object:
        if "$blob" in entry:
            return blobs[entry["$blob"]]
        if "$array" in entry:
            return np.frombuffer(entry["$array"], entry["dtype"]).reshape(entry["shape"])
        return entry

    return _WHOLE.structure(json.loads(text, object_hook=leaf), kind)


def digest(value: object) -> str:
    """Of inputs. Fields at their defaults are left out, so that a release that adds one does not change it."""
    return sha256(encode(value, {}, _BRIEF).encode())
