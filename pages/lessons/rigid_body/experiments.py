"""The rigid body's experiments."""

from typing import Any

import numpy as np
import streamlit as st

from dynamics import InputError
from dynamics.inertia import Inertia
from dynamics.measured.tensor import LONGEST, PRODUCTS, UNITS, is_urdf, read_tensor
from dynamics.rigid_body.solids import checked_tensor, equivalent_box, principal
from dynamics.tracing import Array
from pages.kit import fields
from pages.kit.context import Context
from pages.kit.for_tabs.symbolic import numbers
from pages.kit.text import Text, literal
from pages.lessons.rigid_body.controls import HEAVIEST, LIGHTEST
from pages.lessons.rigid_body.model import typed_values

_EXAMPLE = "Ixx = 5.9e6   Ixy = 1.2e6   Ixz = 3.0e6\nIyy = 19.6e6   Iyz = 0.4e6\nIzz = 22.0e6"
_FARTHEST = 1e5  # of the centre of mass, in the chosen unit of length


def _kept(name: str) -> dict[str, Any]:
    """A widget's key, under which its value outlives a visit to another tab or page."""
    return {"key": f"cad-{name}", "persist_state": "session"}


def _conventions(text: Text, pasted: str) -> tuple[str, str]:
    """The unit, and the convention for products."""
    if is_urdf(pasted):
        st.caption(text("words.urdf"))
        return "kg·m²", "tensor"
    unit = st.radio(text("words.unit"), UNITS, index=2, horizontal=True, **_kept("unit"))
    labels = {name: text(f"words.products_{name}") for name in PRODUCTS}
    products = fields.one_of(st.radio, text("words.products"), PRODUCTS, "cad-sign", labels.get, horizontal=True)
    return unit, products


def _centre(text: Text, unit: str) -> Array:
    """Where the centre of mass is from the tensor's origin, in metres."""
    centre = np.zeros(3)
    _, metres = UNITS[unit]
    if st.checkbox(text("words.elsewhere"), **_kept("elsewhere")):
        for i, column in enumerate(st.columns(3)):
            label = text("words.centre", axis="xyz"[i], unit="m" if metres == 1 else "mm")
            centre[i] = column.number_input(label, -_FARTHEST, _FARTHEST, 0.0, format="%g", **_kept(f"centre-{i}"))
    return metres * centre


def _is_possible(tensor: Array) -> bool:
    try:
        checked_tensor(tensor)
    except InputError:
        return False
    return True


def _cad(context: Context) -> None:
    text = context.text
    left, right = st.columns(2, gap="large")
    with left:
        pasted = st.text_area(text("words.paste"), _EXAMPLE, max_chars=LONGEST, **_kept("text"))
        unit, products = _conventions(text, pasted)
        mass = st.number_input(text("words.mass"), LIGHTEST, HEAVIEST, 1.8, 0.1, "%g", **_kept("mass"))
        centre = _centre(text, unit)
    shift = Inertia(mass, centre).tensor_about(np.zeros(3))

    with right:
        tensors = {name: read_tensor(pasted, unit, name) - shift for name in PRODUCTS}
        try:
            tensor = checked_tensor(tensors.pop(products))
        except InputError as error:
            (other,) = tensors.values()
            hint = f"\n\n{text('words.other_sign')}" if _is_possible(other) else ""
            st.warning(literal(text.error(error)) + hint)
            return
        moments, axes = principal(tensor)
        st.markdown(text("words.possible"))
        st.latex(f"I = {numbers(tensor, 0)}")
        st.latex(
            rf"\begin{{bmatrix}} I_1 \\ I_2 \\ I_3 \end{{bmatrix}} = {numbers(moments, 0)}, \quad A = {numbers(axes)}"
        )
        st.caption(text("words.same_box", **dict(zip("abc", equivalent_box(mass, moments), strict=True))))
        values = typed_values(tensor) | {"body": "typed", "typed_mass": mass}
        with st.container(horizontal=True):
            context.button(text("words.to_stage"), values | {"mode": "shape"})
            context.button(text("words.spin_it"), values)


EXPERIMENTS = {"cad": _cad}
