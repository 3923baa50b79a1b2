muniverse.score = () => {
  const [won, lost] = offlinexPong().points;
  return won - lost;
};

muniverse.state = () => offlinexPong();
