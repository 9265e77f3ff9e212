"""What a scalar op computes, exactly."""
