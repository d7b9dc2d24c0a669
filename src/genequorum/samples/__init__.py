"""How many samples: effects, noise, overlap, required n, assumption checks, scenarios."""
