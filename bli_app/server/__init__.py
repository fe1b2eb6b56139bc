"""What all browsers share: the launch, the worker processes and the memory cache."""
