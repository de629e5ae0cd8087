"""Learning from results how good each player really is."""

from balancer.ratings.evidence import Entrant, Result
from balancer.ratings.model import Estimate, Ratings

__all__ = ["Entrant", "Estimate", "Ratings", "Result"]
