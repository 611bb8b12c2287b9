"""Large tables, held by Arrow behind the kernel's `Column`.

Arrow scans, filters, groups, counts, and adds whole numbers. Every rule stays in the kernel, which is asked once for
each distinct value. A check comes to the same state, witnesses and steps with it as without it.
"""
