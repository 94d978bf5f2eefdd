"""Nests: the channels that the flock lives in, who may do what there, and how crows speak in them."""
