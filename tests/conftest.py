from hypothesis import settings

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("seeded", seeded)
settings.register_profile("random", seeded, derandomize=False, print_blob=True)
settings.load_profile("seeded")
