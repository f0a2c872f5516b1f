"""The jobs that `launch.benchmark` times, each in a process of its own."""
