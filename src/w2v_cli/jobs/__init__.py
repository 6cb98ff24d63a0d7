"""What the public functions share: their options, configs, inputs and checked outputs."""
