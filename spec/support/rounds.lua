-- What the specs of pairs multiply their number of seeded cases by: THUD_ROUNDS, or 1.
return tonumber(os.getenv "THUD_ROUNDS") or 1
