"""A loop closes only if its longest link is shorter than the other three together."""

# The values on the page.
crank, coupler, rocker, ground = 0.1, 0.1, 0.1, 0.4  # m

lengths = [crank, coupler, rocker, ground]
gap = 2 * max(lengths) - sum(lengths)
print(f"the loop cannot close: at best, {gap:.3g} m is left open")
