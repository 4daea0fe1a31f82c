#define F(a) a##1
#if 1
layout(std140) uniform B{mat3 m;};struct S{int i[2];};in vec2 u;uniform sampler2D t;
void f(out S s){for(int i=0;i<F(1);i++)s.i[1]+=i>2?1:i<<1;}
void main(){S s;f(s);if(u.x>.5)discard;texture(t,(m*u.xyy).xy);}
#endif
