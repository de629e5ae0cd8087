"""How well ratings learn in a simulated community, beside OpenSkill, and what a long log costs."""

from benchmarks import long_log, seasons

seasons.main()
print()
long_log.main()
