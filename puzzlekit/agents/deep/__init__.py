"""The parts of DQN. Only those that train need PyTorch: a stored network plays with NumPy."""
