"""The measures of `launch.score`. They judge the command by the files that it writes."""
