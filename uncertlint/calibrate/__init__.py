"""`uncertlint calibrate`: how noisy is a reading, and how sure must a decision on it be?

table -> error_model -> thresholds -> report -> command
"""
