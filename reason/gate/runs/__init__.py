"""Running the project's jobs: on the working tree, on the base, and on the two mixtures of them."""
