"""The registry entry of the tempered method."""

from bli_core.methods.description import Method

TEMPERED = Method(
    "tempered",
    "Tempered",
    "Flattens both spectra and sharpens a soft matching by degrees; needs few seeds or none.",
    "This project's own",
    "bli_core.methods.tempered.solver:tempered",
    lambda size, _: 1 + 90 * size.product_seconds(size.nodes, size.nodes),
)
