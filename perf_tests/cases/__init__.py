"""The Python twin of each family of C++ cases."""
