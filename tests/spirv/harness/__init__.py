"""What the SPIR-V test scripts share."""
