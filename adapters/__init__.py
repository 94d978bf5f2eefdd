"""Chat platforms. Each one translates to and from `crows.port`, and decides nothing."""
