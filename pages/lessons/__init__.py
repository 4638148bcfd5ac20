"""Per page: what fills the Derivation, Experiments and Code tabs. Imported only when one of those is opened."""
