//! Goal-oriented action planning: sensors, planners, the action life cycle and smart objects.
