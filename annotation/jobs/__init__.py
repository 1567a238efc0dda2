"""Long work. `queue` adds jobs, `runner` runs one, `upkeep` rescues them, `worker` loops."""
