# The module is compiled as it stands.
