"""The scenario files of ORBAT Mapper, a free editor of orders of battle on a timeline."""
