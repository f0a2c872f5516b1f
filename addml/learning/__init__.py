"""A recipe's metric: `addml.metric` put together as a `Config` says, and run on features."""
