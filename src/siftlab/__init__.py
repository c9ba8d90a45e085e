"""Feature selection and subgroup discovery: three papers, reproduced and ready to use."""
