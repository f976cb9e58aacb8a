"""Each benchmark stands beside its fastest peer in one run, on one core."""
