# Each table names its rows after the engines, and they are quick to compile apart.
set_target_properties(ml_dialect PROPERTIES UNITY_BUILD OFF)
