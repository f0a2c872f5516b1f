"""The learned metric: composers, the MLP, the pair loss, pair mining and training."""
