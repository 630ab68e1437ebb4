"""Pictures of the trees that the searches build. The searches themselves draw nothing."""
